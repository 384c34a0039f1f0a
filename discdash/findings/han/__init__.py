"""Han, Leavitt and Balard (2020), on connectives."""

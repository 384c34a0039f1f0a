"""Word representations: their files, their induction and their neighbourhoods."""

"""What every experiment page shows of its runs: effects, scores and paired differences."""

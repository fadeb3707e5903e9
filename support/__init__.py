"""What the book's pages, checks and benchmarks share. None of it is installed with ventbook."""

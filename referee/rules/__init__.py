"""The typed rule book, the catalogue of books, and the boards that they describe."""

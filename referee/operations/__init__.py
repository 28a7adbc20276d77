"""One function for each job. The library, the commands and the server all call these."""

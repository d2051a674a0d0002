"""From a draft to a view that has been checked against its original."""

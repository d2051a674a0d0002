"""Small pieces that every other part may import. They import nothing but the index."""

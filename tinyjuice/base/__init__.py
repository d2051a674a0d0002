"""Small pieces that every other part may import. Nothing here imports another part."""

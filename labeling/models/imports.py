"""What an import remembers."""

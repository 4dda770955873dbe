"""What `hf-4bit` has in both frameworks. `loading`, `architecture` and `weights` need torch."""

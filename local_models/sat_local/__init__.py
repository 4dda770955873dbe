"""What `hf-4bit` shares between the frameworks. Only `loading` needs torch."""

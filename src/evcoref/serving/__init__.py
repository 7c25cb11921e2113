"""A bundle behind NVIDIA Triton: its models, its launcher and a client."""

"""Running a bundle. Nothing here imports PyTorch."""

"""What models read, built with NumPy alone so that training and serving share it."""

"""The judge with discourse embeddings (De Langhe, De Clercq and Hoste 2023)."""

"""The stages' work, a module each. DVC's stages and `evcoref train` both call these."""

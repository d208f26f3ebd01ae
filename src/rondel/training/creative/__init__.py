"""Creative GANs: small language models, trained by likelihood and then against a discriminator."""

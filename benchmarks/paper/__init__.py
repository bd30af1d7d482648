"""The simulations of Tucker, Li, Yue and Ames (arXiv:2208.04404), beside the default strategies."""

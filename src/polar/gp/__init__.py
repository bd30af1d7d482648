"""Gaussian processes observed through intervals. Arrays only.

Symbols and shapes:
    inputs   (N, columns)  one row for each distinct action; see `prior.Prior`
    site                   one answer: z = r[plus] - r[minus], plus noise, fell between two cuts
    n                      the number of sites
    tau, nu  (n,)          precision and precision-times-mean of the Gaussian that stands in for each site
"""

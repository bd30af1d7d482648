"""Simulated robots to tune with POLAR. None of them is the hardware of the paper."""

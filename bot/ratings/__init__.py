"""Rating systems and calculators. Pure: values in, values and their steps out."""

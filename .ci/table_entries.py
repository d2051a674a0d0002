"""Print a program that assigns each module named in a table to its Protocol, for mypy to check."""

from tinyjuice.compressors.log import formats

TABLES = [(formats.__name__, formats.FORMATS, formats.Format)]

for package, names, protocol in TABLES:
    print(f"import {protocol.__module__}")
    for name in names:
        module = f"{package}.{name}"
        print(f"import {module}")
        print(f"{module.replace('.', '_')}: {protocol.__module__}.{protocol.__name__} = {module}")

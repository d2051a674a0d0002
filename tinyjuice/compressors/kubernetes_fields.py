"""The keys of a Kubernetes object that are bookkeeping, whether it is written as YAML or JSON."""

# Under `metadata`: which client last set each field.
MANAGED_FIELDS = "managedFields"
# Under `metadata.annotations`: a second copy of the object, as it was last applied.
LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"
BOOKKEEPING = (MANAGED_FIELDS, LAST_APPLIED)

"""Why a result became a view or stayed as it was. The spellings are in replies and the ledger."""


class Fault(str):
    """A reason that is written with a detail."""

    def detailed(self, detail: object) -> str:
        """`past-limit: more than 500000 lines`"""
        return f"{self}: {detail}"

    def detail_in(self, written: str) -> str | None:
        """The reverse of `detailed`, or None if `written` is another reason."""
        code, _, detail = written.partition(": ")
        return detail if code == self else None


class Reason:
    """Plain strings, as an enum of this size is slow to build in every hook."""

    COMPRESSED = "compressed"
    # Only in the ledger: old results of a conversation became stubs.
    AGED = "aged"

    # The router's.
    ROUTER_DISABLED = "router-disabled"
    COMPRESSOR_DISABLED = "compressor-disabled"
    BELOW_MIN_BYTES = "below-min-bytes"
    BELOW_CCR_MIN_TOKENS = "below-ccr-min-tokens"
    DECLINED = "declined"
    NOT_SMALLER = "not-smaller"
    OVER_HOST_CAP = "over-host-cap"
    LOSSY_WITHOUT_CCR = "lossy-without-ccr"

    STORE_FAILED = Fault("store-failed")
    PAST_LIMIT = Fault("past-limit")
    FAULT = Fault("fault")

    # The policy's, for output that stays raw.
    RETRIEVAL = "retrieval"
    OWN_OUTPUT = "own-output"
    FILE_READ = "file-content-inspection-command"
    EDIT_ECHO = "file-edit-echo"
    NOT_UNDERSTOOD = "command-not-understood"
    POLICY_BROKEN = "policy-broken"
    PROFILE_OFF = "profile-off"
    POLICY_OVERRIDE = "policy-override"
    NOT_FOR_DISK = "not-for-disk"
    INSPECTION = "inspection-command"
    UNSAFE_INVENTORY = "unsafe-inventory-pipeline"
    SEQUENTIAL_INVENTORY = "sequential-inventory-command"
    # The caller passed `--raw`.
    RAW = "raw"

    # The policy's, for output that may become a view.
    SAFE_INVENTORY = "safe-inventory"
    NOT_A_READ = "not-a-read"
    NOT_A_READ_OR_LISTING = "not-a-read-or-listing"


FAULTS = (Reason.FAULT, Reason.PAST_LIMIT, Reason.STORE_FAILED)

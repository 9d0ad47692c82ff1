package params

// LocalAlign is the alignment of a local-memory argument with no align attribute: the oracle assumes it, and a launch gives it.
const LocalAlign = 16

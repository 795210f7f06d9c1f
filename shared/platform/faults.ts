/** The service was unavailable, overloaded or slow. The same call may succeed later, and may have taken effect. */
export class TransientFault extends Error {}

/** Another writer touched the same entities or group first. */
export class Contention extends TransientFault {}

/** A transaction inserted an entity that exists. Nothing of it was applied. */
export class KeyTaken extends Error {}

/** A commit passed Datastore's 10 MiB, towards which the entities that it deletes count too. Nothing of it was applied. */
export class CommitTooLarge extends Error {}

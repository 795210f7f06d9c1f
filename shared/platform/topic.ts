/** A reference, never the report: messages are small, and may be delivered twice or out of order. */
export interface UploadMessage {
  uploadId: string;
  /** The ID of its project, unless that is `default`. */
  project?: string;
}

export interface Topic {
  /** Durable once it returns. */
  publish(message: UploadMessage): Promise<void>;
}

/** What a topic's subscription calls. A call that throws is made again later, with backoff. */
export interface Subscriber {
  /**
   * Pub/Sub sets `isRepeat` on all but its first push of a message, whether or not the earlier ones arrived. A topic that
   * delivers only so many at once gives `stepAside`, by which a delivery that must wait frees its place for another.
   */
  deliver(message: UploadMessage, isRepeat?: boolean, stepAside?: () => void): Promise<void>;
  /** Called in place of `deliver` once the message has used up its attempts. */
  deadLetter(message: UploadMessage): Promise<void>;
}

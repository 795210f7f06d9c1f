/** Noise in two parts, with variances in the ratio `lasting` to `fresh`. */
export interface NoiseModel {
  /** The share of the lasting part that the next build inherits. */
  memory: number;
  lasting: number;
  fresh: number;
}

/**
 * Generalised least squares, a value at a time. A Kalman filter takes out of the constant, the position and the value
 * what the builds before predict of each, and an ordinary weighted fit runs on the rest.
 */
export class LineFit {
  count = 0;
  /** The filter's part of twice the negative log-likelihood. */
  uncertainty = 0;
  private readonly predicted: { one: number; x: number; y: number; variance: number };
  private weight = 0;
  private meanX = 0;
  private meanY = 0;
  private xx = 0;
  private xy = 0;
  private yy = 0;

  constructor(private readonly model: NoiseModel) {
    this.predicted = { one: 0, x: 0, y: 0, variance: model.lasting };
  }

  add(x: number, y: number): void {
    const { predicted } = this;
    const { memory, lasting, fresh } = this.model;
    const variance = predicted.variance + fresh;
    const gain = predicted.variance / variance;
    const one = 1 - predicted.one;
    this.accumulate((x - predicted.x) / one, (y - predicted.y) / one, (one * one) / variance);
    predicted.one = memory * (predicted.one + gain * one);
    predicted.x = memory * (predicted.x + gain * (x - predicted.x));
    predicted.y = memory * (predicted.y + gain * (y - predicted.y));
    predicted.variance = memory * memory * gain * fresh + (1 - memory * memory) * lasting;
    this.uncertainty += Math.log(variance);
    this.count++;
  }

  solve(): { flatError: number; slopedError: number; slope: number; level: number } {
    const slope = this.xx > 0 ? this.xy / this.xx : 0;
    return { flatError: this.yy, slopedError: Math.max(this.yy - slope * this.xy, 0), slope, level: this.meanY };
  }

  private accumulate(x: number, y: number, weight: number): void {
    const dx = x - this.meanX;
    const dy = y - this.meanY;
    const share = weight / (this.weight += weight);
    this.meanX += share * dx;
    this.meanY += share * dy;
    this.xx += weight * (1 - share) * dx * dx;
    this.xy += weight * (1 - share) * dx * dy;
    this.yy += weight * (1 - share) * dy * dy;
  }
}

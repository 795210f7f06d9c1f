import { placeOfKey } from './values';

/** The entities of one kind. */
export class Table {
  private readonly entities = new Map<string, object>();
  /** In key order. */
  private readonly places: string[] = [];

  get(key) {
    return this.entities.get(placeOfKey(key));
  }

  put(entity) {
    const place = placeOfKey(entity.key);
    if (!this.entities.has(place)) this.places.splice(this.firstFrom(place), 0, place);
    this.entities.set(place, entity);
  }

  delete(key) {
    const place = placeOfKey(key);
    if (this.entities.delete(place)) this.places.splice(this.firstFrom(place), 1);
  }

  /** In key order, from the place `start` and for as long as places begin with `prefix`. */
  *scan(prefix = '', start = '') {
    for (let index = this.firstFrom(start > prefix ? start : prefix); this.places[index]?.startsWith(prefix); index++) {
      yield this.entities.get(this.places[index]);
    }
  }

  private firstFrom(place: string): number {
    let [low, high] = [0, this.places.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.places[middle] < place) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}

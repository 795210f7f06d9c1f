/** Every field of a type, as `name` or `name.inner`. A list stands for its items. */
type FieldsOf<Value> = Value extends readonly (infer Item)[]
  ? FieldsOf<Item>
  : Value extends object
    ? { [Name in keyof Value & string]-?: Name | `${Name}.${FieldsOf<Value[Name]>}` }[keyof Value & string]
    : never;

/**
 * For a value that is stored as it is published. `Stored` spells out the names that lie in users' databases, so that
 * renaming one in the API stops the build. Never edit a name to mend that: declare the old shape, and convert on reading.
 */
export type Pinned<Value, Stored extends FieldsOf<Value>> = Stored extends string ? Value : never;

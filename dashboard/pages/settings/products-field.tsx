import { Field } from '../../components/controls';

export function ProductsField({ products = [] }: { products?: string[] }) {
  return (
    <Field label="Products" hint="One NAME or BRAND/NAME a line, in which * stands for any text.">
      <textarea
        name="products"
        rows={2}
        placeholder="Every product"
        spellCheck={false}
        defaultValue={products.join('\n')}
      />
    </Field>
  );
}

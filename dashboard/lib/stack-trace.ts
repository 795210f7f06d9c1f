/** The first frame in the case's own class or one nested in it, which is usually the line that failed; or -1. */
export function ownFrameOf(lines: readonly string[], caseName: string): number {
  if (!caseName.includes('#')) return -1;
  // Whole names only: NetTestUtils is not NetTest. A frame may have a package or a class loader in front.
  const delimited = (name: string) => `.${name.replace(/[/$]/g, '.')}.`;
  const ownClass = delimited(caseName.split('#')[0]!);
  return lines.findIndex((line) => {
    const method = /^\s*at ([^(\s]+)/.exec(line)?.[1];
    return method !== undefined && delimited(method).includes(ownClass);
  });
}

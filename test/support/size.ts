/** `npm run test:large` runs the files that call this, with the second value. */
export const sized = (usual, large) => (process.env.TEST_SIZE === 'large' ? large : usual);

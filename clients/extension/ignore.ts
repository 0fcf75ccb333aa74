/** A request or its tab may have gone at any moment, which is no fault. */
export const ignore = (): void => {};

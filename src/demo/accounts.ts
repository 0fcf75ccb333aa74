export interface Account {
  name: string;
  email: string;
  password: string;
  /** Base32. An account that has one is asked for a one-time code after its password. */
  totpSeed?: string;
}

export const accounts = {
  plain: { name: "Ana Souza", email: "ana@example.com", password: "alder-street-42" },
  twoFactor: {
    name: "Sam Okafor",
    email: "sam@example.com",
    password: "blue-heron-77",
    totpSeed: "KRSXG5DJNZTSA3DFM53W64TLEBSGK3LP",
  },
} satisfies Record<string, Account>;

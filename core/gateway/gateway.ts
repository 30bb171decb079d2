export type Gateway = object;

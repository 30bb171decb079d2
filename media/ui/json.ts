import type { JsonObject } from '../../core/system/json';

// What servers and files hold need not have the shape that its type promises.

export const asObject = (value: unknown): JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value) ? (value as JsonObject) : {};

export const asList = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

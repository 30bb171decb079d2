import type { Tool } from '../protocol/mcp';
import { isObject, type JsonObject } from '../system/json';
import { nearest } from '../system/nearest';
import { resolveReference } from './render/references';

const MAX_FINDINGS = 8;
const MAX_DEPTH = 8;

export interface Findings {
  /** Certain to be refused: the call is not made. */
  faults: string[];
  /** Probably a slip, but the server decides. */
  doubts: string[];
}

/** Finds missing and misspelt parameters. Types and values are the server's to judge, as many coerce them. */
export function checkArguments(tool: Tool, args: JsonObject): Findings {
  const findings: Findings = { faults: [], doubts: [] };
  const root = tool.inputSchema;
  const open = (schema: unknown): unknown =>
    isObject(schema) && typeof schema.$ref === 'string' ? resolveReference(root, schema.$ref) : schema;

  function visit(given: unknown, value: unknown, path: string, depth: number): void {
    const schema = open(given);
    if (!isObject(schema) || depth > MAX_DEPTH || findings.faults.length >= MAX_FINDINGS) return;
    if (Array.isArray(value) && !schema.prefixItems) {
      value.slice(0, 100).forEach((item, at) => visit(schema.items, item, `${path}[${at}]`, depth + 1));
    }
    if (!isObject(value) || (schema.type !== undefined && schema.type !== 'object')) return;
    const properties = isObject(schema.properties) ? schema.properties : {};
    const at = (key: string): string => (path ? `${path}.${key}` : key);
    const closed =
      schema.additionalProperties === false &&
      !(schema.patternProperties ?? schema.allOf ?? schema.anyOf ?? schema.oneOf);
    for (const key of Object.keys(value)) {
      if (Object.hasOwn(properties, key)) {
        if (typeof value[key] === 'object') visit(properties[key], value[key], at(key), depth + 1);
        continue;
      }
      if (findings.faults.length + findings.doubts.length >= MAX_FINDINGS) continue;
      const meant = nearest(
        key,
        Object.keys(properties).filter((name) => !Object.hasOwn(value, name)),
      );
      const finding = `There is no parameter ${JSON.stringify(at(key))}${meant ? `; did you mean "${at(meant)}"?` : '.'}`;
      if (closed) findings.faults.push(finding);
      else if (meant && !schema.additionalProperties) findings.doubts.push(finding);
    }
    for (const key of Array.isArray(schema.required) ? schema.required : []) {
      if (typeof key !== 'string' || Object.hasOwn(value, key)) continue;
      const hasDefault = [properties[key], open(properties[key])].some(
        (one) => isObject(one) && 'default' in one,
      );
      if (!hasDefault) findings.faults.push(`The required parameter "${at(key)}" is missing.`);
    }
  }

  visit(root, args, '', 0);
  return findings;
}

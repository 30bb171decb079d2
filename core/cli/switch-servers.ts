import type { Command } from './command';

/** The `enable` or the `disable` command. */
export function switchCommand(disabled: boolean): Command {
  return {
    usage: 'SERVER…',
    arity: [1, Infinity],
    async run(cli) {
      for (const name of cli.args)
        await cli.control.call('config.edit', { name, changes: { disabled: disabled || null } });
      cli.print(
        { servers: cli.args, disabled },
        `${disabled ? 'Disabled' : 'Enabled'} ${cli.args.join(', ')}.`,
      );
    },
  };
}

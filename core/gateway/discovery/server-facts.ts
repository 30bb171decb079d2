import { clip, oneLine, opening } from '../../tools/render/text';
import type { Server, Session } from '../session';

/** What a server is for: in the user's words, else in its own. */
export function purposeOf(server: Server): string {
  const about = server.listing()?.about;
  const prose =
    typeof about?.instructions === 'string'
      ? about.instructions.slice(0, 2000).replace(/^\s*#.*$/gm, '')
      : '';
  const own = about?.info.description || prose;
  return opening(server.entry.description, 300) || opening(own, 120);
}

/** Why a server has no tools to show, or why they may not work. */
export function troubleOf(session: Session, server: Server): string | undefined {
  const trouble = server.trouble() ?? (server.listing() ? undefined : 'not indexed yet');
  return trouble && clip(oneLine(session.mask(trouble)), 400);
}

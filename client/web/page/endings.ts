// What to tell a player when a connection closes.
import {Client} from '../package/client.js';

/** By the reason's name. The core's own words are plain enough for the others. */
const advice = new Map([
  ['match_ended', 'The match is over.'],
  ['password_required', 'This server needs a password.'],
  ['token_required', 'This server needs a join token. Ask whoever sent you the link.'],
  ['used_token', 'This link has been used in another tab or browser. Ask for a new one.'],
  ['no_such_room', 'This server has no room of that name. Leave it empty for the first room.'],
  ['no_answer', 'The server does not answer. Check your connection, and try again.'],
  ['draining', 'The server is about to stop, and takes no new players.'],
  ['replaced', 'You have joined from somewhere else.'],
  ['other_version', 'The server has another version than this page. Reload the page.'],
]);

export interface Ending {
  reason: string;
  message: string;
  /** The field of the form that would mend it. */
  field?: string;
}

export function sentence(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1) + (/[.!?]$/.test(text) ? '' : '.');
}

export function endingOf(client: Client): Ending {
  const reason = client.module.c.UTF8ToString(client.call('_rubble_close_reason'));
  return {
    reason,
    message: advice.get(reason) ?? sentence(client.status().message || 'the server has stopped'),
    field: /password|token|room|name/.exec(reason)?.[0],
  };
}

import { holderOf } from '../../auth/api-tokens';
import { deleteToken, getToken, holdsOtherToken } from '../../auth/store';
import { NotFound } from '../../model/errors';
import type { Services } from '../../storage/services';
import { muteFavorites } from '../notifications';

export async function revokeToken({ entities }: Services, id: string): Promise<void> {
  const token = await getToken(entities, id);
  if (!token) throw new NotFound('token', id);
  // Someone who loses their last token may no longer see the results, and must not go on getting them by mail.
  if (token.email && !(await holdsOtherToken(entities, token.email, id))) {
    await muteFavorites(entities, { userId: holderOf(token).id });
  }
  await deleteToken(entities, id);
}

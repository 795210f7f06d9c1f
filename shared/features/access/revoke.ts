import { mailAccessOf } from '../../auth/mail';
import { deleteToken, getToken } from '../../auth/store';
import { userIdOf } from '../../model/caller';
import { NotFound } from '../../model/errors';
import type { Services } from '../../storage/services';
import { muteFavorites } from '../notifications';

export async function revokeToken(services: Services, id: string): Promise<void> {
  const token = await getToken(services.entities, id);
  if (!token) throw new NotFound('token', id);
  await deleteToken(services.entities, token);
  // No mail would reach them anyway. This shows it in the lists of subscribers.
  if (token.email && (await mailAccessOf(services, token.email)).status === 'ended') {
    await muteFavorites(services.entities, { userId: userIdOf(token) });
  }
}

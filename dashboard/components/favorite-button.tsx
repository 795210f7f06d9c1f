import { Star } from 'lucide-react';
import { deleteFavorite, listFavorites, putFavorite } from '../../shared/model/api/favorites';
import { useAction, useAll } from '../lib/api';
import { onFirstClick } from '../lib/clicks';
import { ActionError } from './states';

export function FavoriteButton({ module }: { module: string }) {
  const favorites = useAll(listFavorites).data;
  const [add, remove] = [useAction(putFavorite), useAction(deleteFavorite)];
  const isFavorite = favorites?.some((favorite) => favorite.module === module) ?? false;
  const params = { module };
  return (
    <>
      <button
        className="icon-button favorite"
        aria-label={`Favourite ${module}`}
        aria-pressed={isFavorite}
        title={isFavorite ? 'Remove from favourites' : 'Add to favourites, and get its notifications'}
        disabled={!favorites}
        onClick={onFirstClick(() => (isFavorite ? remove.mutate({ params }) : add.mutate({ params, body: {} })))}
      >
        <Star />
      </button>
      <ActionError error={add.error ?? remove.error} />
    </>
  );
}

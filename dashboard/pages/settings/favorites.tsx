import { Bell, BellOff, Smartphone, Star, Trash2 } from 'lucide-react';
import { useId, useState } from 'react';
import { deleteFavorite, listFavorites, putFavorite, type Favorite } from '../../../shared/model/api/favorites';
import { listTests } from '../../../shared/model/api/tests';
import { productOfSubject } from '../../../shared/model/notification';
import { Badge } from '../../components/badges';
import { Dialog } from '../../components/controls';
import { Form, linesOf, type Fields } from '../../components/form';
import { Card } from '../../components/page';
import { ActionError, Empty, Loaded, Notice } from '../../components/states';
import { Table, type Column } from '../../components/table';
import { call, useAction, useAll } from '../../lib/api';
import { onFirstClick } from '../../lib/clicks';
import { useParam } from '../../lib/location';
import { pagePaths } from '../../lib/paths';
import { useSession } from '../../lib/session';

import { SettingsFrame } from '../../components/settings-frame';
import { ProductsField } from './products-field';
import './settings.css';

const COLUMNS: Column<Favorite>[] = [
  {
    header: 'Module',
    wide: true,
    value: ({ module }) => module,
    cell: ({ module, muted, products = [] }) => (
      <span className="row">
        <a
          className="plain strong"
          href={
            productOfSubject(module)
              ? pagePaths.builds({ product: productOfSubject(module) })
              : pagePaths.module(module)
          }
        >
          {module}
        </a>
        {muted && <Badge>muted</Badge>}
        {products.length > 0 && <small>on {products.join(', ')}</small>}
      </span>
    ),
  },
  { header: 'Products', hide: 'always', value: ({ products }) => products?.join('\n') },
  { header: 'Muted', hide: 'always', value: ({ muted }) => muted },
  {
    header: 'Actions',
    hide: 'header',
    cell: (favorite) => (
      <div className="favorite-actions">
        <ProductsButton {...favorite} />
        <MuteButton {...favorite} />
        <RemoveButton module={favorite.module} />
      </div>
    ),
  },
];

export default function FavoritesPage() {
  const favorites = useAll(listFavorites);
  const [mute] = useParam('mute');
  return (
    <SettingsFrame>
      <Loaded query={favorites}>
        {(rows) => (
          <>
            {mute && <MuteOffer module={mute} favorite={rows.find(({ module }) => module === mute)} />}
            <Table
              title="Favourites"
              tools={<AddForm favorites={rows} />}
              rows={rows.toSorted((left, right) => left.module.localeCompare(right.module))}
              columns={COLUMNS}
              rowKey={({ module }) => module}
              empty={
                <Empty icon={Star} title="You have no favourites yet">
                  Add a module here, or press the star beside its name.
                </Empty>
              }
            />
            <MailNote />
          </>
        )}
      </Loaded>
    </SettingsFrame>
  );
}

function MailNote() {
  const { caller, signIn } = useSession().data ?? {};
  const address = signIn === 'none' ? 'the address in VTS_LOCAL_EMAIL' : caller?.email;
  return (
    <p className="muted wrap">
      {address
        ? `If this server sends mail, ${address} is told about each favourite that is not muted.`
        : 'Your token has no email address, so nothing is mailed to you. An administrator can give you one that has.'}
    </p>
  );
}

/** Mail links here. Opening the link changes nothing, since mail scanners open links too. */
function MuteOffer({ module, favorite }: { module: string; favorite?: Favorite }) {
  if (!favorite) return <Notice>{module} is not among your favourites, so there is nothing to mute.</Notice>;
  return (
    <Card>
      <div className="row">
        <div className="grow" role="status">
          <h2>{favorite.muted ? `${module} is muted` : `Stop mail about ${module}?`}</h2>
          <p className="muted">It stays among your favourites.</p>
        </div>
        <MuteButton {...favorite} primary={!favorite.muted} />
      </div>
    </Card>
  );
}

function MuteButton({ module, muted, primary }: Favorite & { primary?: boolean }) {
  const put = useAction(putFavorite);
  const verb = muted ? 'Unmute' : 'Mute';
  return (
    <>
      <button
        className={primary ? 'button primary' : 'button'}
        aria-label={`${verb} ${module}`}
        onClick={onFirstClick(() => put.mutate({ params: { module }, body: { muted: !muted } }))}
      >
        {muted ? <Bell /> : <BellOff />}
        <span className={primary ? undefined : 'not-narrow'}>{verb}</span>
      </button>
      <ActionError error={put.error} />
    </>
  );
}

function ProductsButton({ module, products }: Favorite) {
  const [isOpen, setOpen] = useState(false);
  const save = (fields: Fields) =>
    call(putFavorite, { params: { module }, body: { products: linesOf(fields.products) } });
  return (
    <>
      <button className="button" aria-label={`Products of ${module}`} onClick={() => setOpen(true)}>
        <Smartphone />
        <span className="not-narrow">Products</span>
      </button>
      {isOpen && (
        <Dialog title={`Mail about ${module}`} onClose={() => setOpen(false)}>
          <Form verb="Save" send={save} onDone={() => setOpen(false)}>
            <ProductsField products={products} />
          </Form>
        </Dialog>
      )}
    </>
  );
}

function RemoveButton({ module }: { module: string }) {
  const remove = useAction(deleteFavorite);
  return (
    <>
      <button
        className="button"
        aria-label={`Remove ${module}`}
        onClick={onFirstClick(() => remove.mutate({ params: { module } }))}
      >
        <Trash2 />
        <span className="not-narrow">Remove</span>
      </button>
      <ActionError error={remove.error} />
    </>
  );
}

function AddForm({ favorites }: { favorites: Favorite[] }) {
  const tests = useAll(listTests).data ?? [];

  const listId = useId();
  const names = new Set(favorites.map(({ module }) => module));
  const add = ({ module = '' }: Fields) => call(putFavorite, { params: { module }, body: {} });
  return (
    <Form className="row" verb="Add" quiet send={add} onDone={(_, form) => form.reset()}>
      <input
        name="module"
        list={listId}
        aria-label="Module to add"
        placeholder="Name of a module"
        autoComplete="off"
        required
      />
      <datalist id={listId}>{tests.map(({ name }) => !names.has(name) && <option key={name} value={name} />)}</datalist>
    </Form>
  );
}

import { useEffect } from 'react';
import { navigate } from '../../lib/location';
import { pagePaths } from '../../lib/paths';

/** The settings open on the one view that everybody has. */
export default function SettingsPage() {
  useEffect(() => navigate(pagePaths.favorites(), { replace: true }), []);
  return null;
}

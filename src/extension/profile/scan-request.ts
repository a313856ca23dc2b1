import type * as vscode from 'vscode';
import type { ProfileChoice } from '../../core/views/profile-view';
import type { ScanRequest } from '../../protocol/profile';
import { configuration, runPlaces, settingsOrigin } from '../settings';

export function scanRequestOf(choice: ProfileChoice, storageUri: vscode.Uri | undefined): ScanRequest {
  const places = runPlaces(storageUri);
  const usesIndex = configuration().get('profile.index', true);
  return { ...settingsOrigin(places.folders[0] ?? ''), ...places, choice, usesIndex };
}

import { mount } from '../app';
import { Inspector } from '../inspector/inspector';
import { mountProfile } from '../profile/profile-page';
import { hostOfPage } from './page-host';
import { hostOfProfile } from './profile-host';
import './theme.css';

// The classes are those that VS Code gives a webview, which the styles and the toolkit look for.
const darkness = matchMedia('(prefers-color-scheme: dark)');
const applyTheme = (): void =>
  void (document.body.className = darkness.matches ? 'vscode-dark' : 'vscode-light');
darkness.addEventListener('change', applyTheme);
applyTheme();

const profile = document.getElementById('profile')?.textContent;
if (profile) mountProfile(hostOfProfile(profile));
else mount(hostOfPage(document.getElementById('contents')?.textContent ?? ''), Inspector);

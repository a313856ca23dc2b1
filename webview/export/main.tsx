import { mount } from '../app';
import { Inspector } from '../inspector/inspector';
import { hostOfPage } from './page-host';
import './theme.css';

// The classes are those that VS Code gives a webview, which the styles and the toolkit look for.
const darkness = matchMedia('(prefers-color-scheme: dark)');
const applyTheme = (): void =>
  void (document.body.className = darkness.matches ? 'vscode-dark' : 'vscode-light');
darkness.addEventListener('change', applyTheme);
applyTheme();

mount(hostOfPage(document.getElementById('contents')?.textContent ?? ''), Inspector);

import { mount } from '../app';
import { connectToEditor } from '../editor-host';
import { Inspector } from './inspector';

mount(connectToEditor(), Inspector);

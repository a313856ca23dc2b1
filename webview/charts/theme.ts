import { useEffect, useState } from 'preact/hooks';
import { remember } from '../../src/core/basics/remember';
import type { Layer } from '../../src/core/model/layers';

// A canvas cannot use CSS variables, so their values are read, and read again when the theme changes.

export interface Palette {
  text: string;
  mutedText: string;
  grid: string;
  background: string;
  accent: string;
  warning: string;
  error: string;
  output: string;
  font: string;
  stretchOpacity: number;
  layer(layer: Layer): string | CanvasPattern;
}

const HATCH_PIXELS = 6;

function hatch(color: string): CanvasPattern | string {
  const tile = new OffscreenCanvas(HATCH_PIXELS, HATCH_PIXELS);
  const pen = tile.getContext('2d');
  if (!pen) return color;
  pen.fillStyle = pen.strokeStyle = color;
  pen.globalAlpha = 0.25;
  pen.fillRect(0, 0, HATCH_PIXELS, HATCH_PIXELS);
  pen.globalAlpha = 1;
  pen.moveTo(0, HATCH_PIXELS);
  pen.lineTo(HATCH_PIXELS, 0);
  pen.stroke();
  return pen.createPattern(tile, 'repeat') ?? color;
}

function readPalette(): Palette {
  const style = getComputedStyle(document.body);
  const variable = (name: string): string => style.getPropertyValue(`--${name}`).trim();
  const fills = new Map<Layer, string | CanvasPattern>([['unrecorded', hatch(variable('layer-unrecorded'))]]);
  return {
    text: variable('text'),
    mutedText: variable('muted-text'),
    grid: variable('grid'),
    background: variable('surface'),
    accent: variable('accent'),
    warning: variable('warning'),
    error: variable('error'),
    output: variable('output'),
    stretchOpacity: Number(variable('stretch-opacity')),
    font: style.fontFamily,
    layer: (layer) => remember(fills, layer, () => variable(`layer-${layer}`)),
  };
}

export function usePalette(): Palette {
  const [palette, setPalette] = useState(readPalette);
  useEffect(() => {
    const observer = new MutationObserver(() => setPalette(readPalette()));
    observer.observe(document.documentElement, { attributeFilter: ['style'] });
    observer.observe(document.body, { attributeFilter: ['class'] });
    return () => observer.disconnect();
  }, []);
  return palette;
}

import {
  BarController,
  BarElement,
  CategoryScale,
  Chart,
  Filler,
  LinearScale,
  LineController,
  LineElement,
  PointElement,
  type ChartConfiguration,
} from 'chart.js';
import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

Chart.register(
  BarController,
  BarElement,
  CategoryScale,
  Filler,
  LinearScale,
  LineController,
  LineElement,
  PointElement,
);
Chart.defaults.animation = false;
Chart.defaults.maintainAspectRatio = false;

interface Props {
  /** Its type and its plugins are taken once. Its data and options are applied whenever it is a new object. */
  config: ChartConfiguration;
  /** What the picture shows, for those who cannot see it. */
  description: string;
  class: string;
}

export function ChartCanvas({ config, description, class: className }: Props): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  const chart = useRef<Chart | null>(null);
  useLayoutEffect(() => {
    if (!chart.current) {
      chart.current = canvas.current && new Chart(canvas.current, { ...config });
      return;
    }
    chart.current.data = config.data;
    chart.current.options = config.options ?? {};
    chart.current.update();
  }, [config]);
  useLayoutEffect(
    () => () => {
      chart.current?.destroy();
      chart.current = null;
    },
    [],
  );
  return (
    <div class={`chart ${className}`}>
      <canvas ref={canvas} role="img" aria-label={description} />
    </div>
  );
}

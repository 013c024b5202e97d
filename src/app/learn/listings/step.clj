; Run: clojure step.clj < cells
; The step.
(defn around [[x y]]                                     ; name
  (for [dx [-1 0 1] dy [-1 0 1]                          ; name
        :when (not= 0 dx dy)]                            ; name
    [(+ x dx) (+ y dy)]))                                ; name

(defn step [live]
  (->> (mapcat around live)                              ; name
       frequencies                                       ; count
       (keep (fn [[cell n]]                              ; keep
               (case n 3 cell, 2 (live cell), nil)))     ; keep
       set))

; The test: a blinker changes, and stepped twice is itself.
(let [blinker #{[0 1] [1 1] [2 1]}]
  (assert (not= (step blinker) blinker))
  (assert (= (step (step blinker)) blinker)))

; Reads cells as lines of "x y", and prints the next generation.
(let [numbers (map #(Long/parseLong %) (re-seq #"-?\d+" (slurp *in*)))]
  (doseq [[x y] (step (set (map vec (partition 2 numbers))))]
    (println x y)))
